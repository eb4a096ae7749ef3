import assert from "node:assert/strict";
import { test } from "node:test";
import { extractArchive } from "../../../static/js/python/archive.js";

test("extractArchive writes each file when the archive is a view at an offset", () => {
  const index = Buffer.from('[["a/b.pyc",2],["a/empty.pyc",0],["c/값.so",3]]');
  const buffer = Uint8Array.of(9, index.length, 0, 0, 0, ...index, 1, 2, 3, 4, 5);
  const directories = [];
  const files = {};
  const FS = {
    mkdirTree: (path) => directories.push(path),
    writeFile(path, content) {
      files[path] = [...content];
    },
  };
  extractArchive(FS, "/lib", buffer.subarray(1));
  assert.deepEqual(directories, ["/lib/a", "/lib/c"]);
  assert.deepEqual(files, {
    "/lib/a/b.pyc": [1, 2],
    "/lib/a/empty.pyc": [],
    "/lib/c/값.so": [3, 4, 5],
  });
});
