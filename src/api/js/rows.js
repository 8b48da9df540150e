// WebAssembly reads a plain array one call at a time, a hundred times more slowly than this.

/**
 * Rows of numbers and gaps as one typed array, with their width and the first row that shows it.
 * Undefined if they are anything else, or more than `room` values.
 * @param {unknown[]} rows
 * @param {number} room
 * @returns {[Float64Array, number, number] | undefined}
 */
export function flatten(rows, room) {
  const first = rows.findIndex((row) => row !== null && row !== undefined);
  const sample = rows[first];
  const width = Array.isArray(sample) ? sample.length : 1;
  if (first < 0 || width === 0 || rows.length * width > room) return undefined;
  const values = new Float64Array(rows.length * width);
  return (Array.isArray(sample) ? copyRows(rows, width, values) : copy(rows, values, 0)) ? [values, width, first] : undefined;
}

/**
 * @param {unknown[]} rows
 * @param {number} width
 * @param {Float64Array} values
 */
function copyRows(rows, width, values) {
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index];
    if (row === null || row === undefined) values.fill(NaN, index * width, (index + 1) * width);
    else if (!Array.isArray(row) || row.length !== width || !copy(row, values, index * width)) return false;
  }
  return true;
}

/**
 * @param {unknown[]} cells
 * @param {Float64Array} values
 * @param {number} start
 */
function copy(cells, values, start) {
  for (let index = 0; index < cells.length; index++) {
    const cell = cells[index];
    if (typeof cell === "number") values[start + index] = cell;
    else if (cell === null || cell === undefined) values[start + index] = NaN;
    else return false;
  }
  return true;
}
