import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".tools/", "dist/", "fuzz/target/", "pkg/", "target/"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser }, rules: { eqeqeq: "error", "prefer-const": "error" } },
  { files: ["benches/**", "fuzz/**", "scripts/**", "tests/**"], languageOptions: { globals: globals.node } },
];
