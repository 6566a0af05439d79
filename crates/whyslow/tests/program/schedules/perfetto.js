// Loads a trace into Perfetto's WebAssembly engine and prints the integers that a query returns.
// Usage: node perfetto.js WEB_DIST TRACE SQL
const fs = require("fs");
const path = require("path");

const [webDist, trace, sql] = process.argv.slice(2);
const folder = path.join(
  webDist,
  fs.readdirSync(webDist).find((name) => /^v\d/.test(name)),
);

function varint(value) {
  const bytes = [];
  for (; value > 127; value >>>= 7) bytes.push((value & 127) | 128);
  return Buffer.from([...bytes, value]);
}
const number = (field, value) => Buffer.concat([varint(field << 3), varint(value)]);
const nested = (field, bytes) => Buffer.concat([varint((field << 3) | 2), varint(bytes.length), bytes]);

function* varints(cursor) {
  while (cursor.at < cursor.bytes.length) {
    let value = 0;
    for (let scale = 1, more = true; more; scale *= 128) {
      value += (cursor.bytes[cursor.at] & 127) * scale;
      more = cursor.bytes[cursor.at++] > 127;
    }
    yield value;
  }
}

// The length-delimited fields at a path of field numbers.
function fields(bytes, [wanted, ...below]) {
  if (wanted === undefined) return [bytes];
  const [cursor, found] = [{ bytes, at: 0 }, []];
  const numbers = varints(cursor);
  for (const key of numbers) {
    const value = numbers.next().value;
    if (key % 8 === 2) {
      const inner = bytes.subarray(cursor.at, (cursor.at += value));
      if (key >> 3 === wanted) found.push(...fields(inner, below));
    }
  }
  return found;
}

// The engine expects to be a web worker.
class XMLHttpRequest {
  open(_, url) {
    this.file = path.join(folder, path.basename(url));
  }
  send() {
    this.response = new Uint8Array(fs.readFileSync(this.file)).buffer;
    this.status = 200;
  }
}
const self = { location: { href: "file:///engine_bundle.js" } };
const quiet = { ...console, log: console.error };
const bundle = fs.readFileSync(path.join(folder, "engine_bundle.js"), "utf8");
new Function("self", "process", "WorkerGlobalScope", "XMLHttpRequest", "console", bundle)(
  self,
  undefined,
  class {},
  XMLHttpRequest,
  quiet,
);

setTimeout(() => {
  const replies = [];
  const port = { postMessage: (bytes) => replies.push(Buffer.from(bytes)) };
  self.onmessage({ data: port });
  const call = (method, ...rest) =>
    port.onmessage({ data: new Uint8Array(nested(1, Buffer.concat([number(2, method), ...rest]))) });
  call(1, nested(101, fs.readFileSync(trace)));
  call(2);
  call(3, nested(103, nested(1, Buffer.from(sql))));

  const stream = Buffer.concat(replies);
  const errors = [...fields(stream, [1, 201, 2]), ...fields(stream, [1, 203, 2])];
  if (errors.length > 0) throw new Error(errors.join("\n"));
  console.log(
    JSON.stringify(fields(stream, [1, 203, 3, 2]).flatMap((bytes) => [...varints({ bytes, at: 0 })])),
  );
});
