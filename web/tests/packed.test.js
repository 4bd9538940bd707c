import { gzipSync } from "node:zlib";
import { scenario } from "./suite.js";

scenario("a packed record opens, and a picture does not", async (me) => {
  await me.open("all.rif.gz", gzipSync("<database><games><game><move>h8 h9 j10</move></game></games></database>"));
  await me.marks("Black", "h8 j10");
  await me.open("a.png", Buffer.from("89504e470d0a1a0a0000000d49484452", "hex"));
  await me.sees("it is no game record");
});
