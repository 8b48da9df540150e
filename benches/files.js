// readTable beside uDSV. Both start from the file's bytes and end with typed columns.
import assert from "node:assert/strict";
import { readTable } from "kalman-playground";
import { inferSchema, initParser } from "udsv";
import { nanoseconds } from "./timing.js";

const ROWS = 1_000_000;
const readings = (row) => [(20 + 5 * Math.sin(row)).toFixed(3), (1000 + 30 * Math.cos(row)).toFixed(2)];

export const LINES = {
  "csv-numbers": (row) => [row, ...readings(row)].join(),
  "csv-dates": (row) => [new Date(1.7e12 + row * 1000).toISOString(), ...readings(row)].join(),
  "csv-decimal-commas": (row) => [row, ...readings(row)].join(";").replaceAll(".", ","),
};

export async function besideUdsv(name) {
  const header = ["time", "temperature", "pressure"].join(name === "csv-decimal-commas" ? ";" : ",");
  const bytes = new TextEncoder().encode([header, ...Array.from({ length: ROWS }, (_, row) => LINES[name](row))].join("\n"));
  const last = Number(readings(ROWS - 1)[1]);
  const ours = async () => assert.equal((await readTable(bytes)).columns[2].values[ROWS - 1], last);
  const theirs = () => {
    const text = new TextDecoder().decode(bytes);
    // uDSV knows no decimal comma, so its user must convert the text first.
    const plain = name === "csv-decimal-commas" ? text.replaceAll(",", ".") : text;
    assert.equal(initParser(inferSchema(plain)).typedCols(plain)[2][ROWS - 1], last);
  };
  return [await nanoseconds(ours, ROWS), { uDSV: await nanoseconds(theirs, ROWS) }];
}
