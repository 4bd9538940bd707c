import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["generated"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser }, rules: { eqeqeq: "error", "prefer-const": "error" } },
  { files: ["tests/**", "scripts/**"], languageOptions: { globals: globals.node } },
  {
    // Users' text must stay text.
    files: ["view/**", "app/**"],
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
  },
];
