import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";

/** Packs the built package and installs it in a new project outside the checkout. Returns that project's folder. */
export function installPackage() {
  const project = mkdtempSync(join(tmpdir(), "kalman-"));
  after(() => rmSync(project, { recursive: true }));
  const npm = (cwd, ...words) => execFileSync("npm", [...words, "--silent"], { cwd, encoding: "utf8" });
  // Without its scripts, so that it does not build again.
  const tarball = npm(".", "pack", "--ignore-scripts", "--pack-destination", project).trim();
  writeFileSync(join(project, "package.json"), JSON.stringify({ type: "module" }));
  npm(project, "install", "--offline", "--no-audit", `./${tarball}`);
  return project;
}
