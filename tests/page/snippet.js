import { readFileSync } from "node:fs";

/** The first snippet under a heading in docs/, with `url` as the playground's address. tests/docs looks for these calls. */
export function snippet(page, heading, url = "") {
  const section = readFileSync(`docs/${page}.md`, "utf8").split(`# ${heading}\n`)[1];
  return section.match(/^```\w+\n(.*?)^```/ms)[1].replaceAll("https://example.org/kalman/", url);
}
