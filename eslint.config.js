import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".tools/", "dist/", "pkg/", "target/"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser }, rules: { eqeqeq: "error", "prefer-const": "error" } },
  { files: ["benches/**", "scripts/**", "tests/**"], languageOptions: { globals: globals.node } },
];
