// A seeded random walk of clicks, double clicks, keys, reloads and a second tab. WALKS=N takes more seeds.

import assert from "node:assert/strict";
import { once } from "./suite.js";

const STEPS = 70;
const KEYS = "Delete Delete ArrowLeft ArrowLeft ArrowRight ArrowUp Home End Escape u 1 2 2 2".split(" ");
const BUTTONS =
  /^(Delete|Pass|Make main line|New board|New game|Resign|Take back|Rematch|Play from here|I play Black)$/;

function generator(seed) {
  return (count) => ((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0), Math.floor((seed / 2 ** 32) * count));
}

/** Every line of moves from the root, and every comment with its line, as the tree shows them or would in Study. */
function contents(me) {
  return me.page.evaluate(async () => {
    const { view } = await import("#app/work.js");
    const lines = new Map();
    for (const { route, nodes } of view.tree)
      nodes.forEach((node, steps) => {
        const own = [...route, ...Array(steps).fill(0)];
        lines.set(own.join(), { ...node, line: `${lines.get(own.slice(0, -1).join())?.line ?? ""} ${node.played}` });
      });
    return [...lines.values()]
      .flatMap(({ line, comment }) => [line, `${line}: ${comment}`])
      .filter((text) => !text.endsWith(": "));
  });
}

/** Waits until Guzhi has moved, as only what has been at rest on the screen counts. */
function settled(me) {
  return me.page.getByText("Guzhi is thinking").waitFor({ state: "hidden" });
}

async function step(me, random, number) {
  const cell = me.cell("abcdefg"[random(7)] + (1 + random(7)));
  const buttons = me.page.locator(".panel button:enabled").filter({ hasText: BUTTONS });
  const choice = random(20);
  if (choice < 7) await (choice ? cell.click() : cell.dblclick());
  else if (choice < 12) await me.type(KEYS[random(KEYS.length)]);
  else if (choice < 16 && (await buttons.count()))
    await buttons.nth(random(await buttons.count())).click({ clickCount: 1 + random(2) });
  else if (choice < 19 && (await me.comment.count())) {
    await me.comment.fill(`comment ${number}`);
    await me.comment.blur();
  } else if (choice === 19) await me.reload();
  await settled(me);
}

for (let seed = 1; seed <= Number(process.env.WALKS ?? 1); seed++)
  once(
    `random walk ${seed} loses no move or comment that undo cannot bring back`,
    async (me) => {
      const [random, tabs] = [generator(seed * 7919), [{ person: me, seen: new Set() }]];
      for (let number = 0; number < STEPS; number++) {
        if (number === 20) tabs.push({ person: await me.secondTab(), seen: new Set() });
        const { person, seen } = tabs[random(tabs.length)];
        await step(person, random, number);
        (await contents(person)).forEach((item) => seen.add(item));
      }
      assert(tabs[0].seen.size > 8, "the walk must make something to lose");

      for (const { person } of tabs) {
        const shown = await contents(person);
        await person.reload();
        assert.deepEqual(await contents(person), shown);
      }
      for (const { person, seen } of tabs) {
        const steps = () => JSON.parse(sessionStorage["guzhi-history"] ?? '{"undo":[]}').undo.length;
        for (let left = await person.page.evaluate(steps); ; left--) {
          (await contents(person)).forEach((item) => seen.delete(item));
          if (!left) break;
          await person.type("Control+z");
          await person.page.waitForFunction(
            (left) => JSON.parse(sessionStorage["guzhi-history"]).undo.length < left,
            left,
          );
        }
        assert.deepEqual([...seen], []);
      }
    },
    { settings: { opponent: "1", size: "7x7" } },
  );
