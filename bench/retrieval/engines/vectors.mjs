import { DatabaseSync } from "node:sqlite";
import { load } from "sqlite-vec";

const bytes = ({ buffer, byteOffset, byteLength }) => new Uint8Array(buffer, byteOffset, byteLength);

/** sqlite-vec in memory, in each of its modes. Each gives a function from a vector to its ten nearest rows. */
export function vectorEngines(vectors) {
  const database = new DatabaseSync(":memory:", { allowExtension: true });
  load(database);
  const { length } = vectors[0];
  const modes = {
    float: { column: `float[${length}] distance_metric=cosine`, value: ":v" },
    int8: { column: `int8[${length}]`, value: "vec_quantize_int8(:v, 'unit')" },
    bits: { column: `bit[${length}]`, value: "vec_quantize_binary(:v)" },
  };
  // Rescoring reads from a plain table, which is faster by row than vec0.
  database.exec("BEGIN; CREATE TABLE originals (v BLOB)");
  const inserts = Object.entries(modes).map(([name, { column, value }]) => {
    database.exec(`CREATE VIRTUAL TABLE of_${name} USING vec0(v ${column})`);
    return database.prepare(`INSERT INTO of_${name} (rowid, v) VALUES (:row, ${value})`);
  });
  inserts.push(database.prepare("INSERT INTO originals (rowid, v) VALUES (:row, :v)"));
  for (const [row, vector] of vectors.entries()) {
    for (const insert of inserts) insert.run({ row: BigInt(row), v: bytes(vector) });
  }
  database.exec("COMMIT");

  const nearest = (name, k) => `SELECT rowid FROM of_${name} WHERE v MATCH ${modes[name].value} AND k = ${k}`;
  const rescored = (name, k) =>
    `SELECT rowid FROM originals WHERE rowid IN (${nearest(name, k)}) ORDER BY vec_distance_cosine(v, :v) LIMIT 10`;
  function engine(sql) {
    const statement = database.prepare(sql);
    return (vector) => statement.all({ v: bytes(vector) }).map(({ rowid }) => String(rowid));
  }
  return {
    "sqlite-vec, float": engine(nearest("float", 10)),
    "sqlite-vec, int8 and rescoring 30": engine(rescored("int8", 30)),
    "sqlite-vec, bits alone": engine(nearest("bits", 10)),
    ...Object.fromEntries(
      [100, 200, 400, 800].map((k) => [`sqlite-vec, bits and rescoring ${k}`, engine(rescored("bits", k))]),
    ),
  };
}
