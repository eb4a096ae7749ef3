// Reads the archive format of runtime/archive.py.

/** Write the files of `archive` under `directory` in Emscripten's `FS`, without copying them. */
export function extractArchive(FS, directory, archive) {
  const indexLength = new DataView(archive.buffer, archive.byteOffset).getUint32(0, true);
  let offset = 4 + indexLength;
  const index = JSON.parse(new TextDecoder().decode(archive.subarray(4, offset)));
  let previousParent;
  for (const [name, size] of index) {
    const path = `${directory}/${name}`;
    const parent = path.slice(0, path.lastIndexOf("/"));
    if (parent !== previousParent) FS.mkdirTree(parent);
    previousParent = parent;
    FS.writeFile(path, archive.subarray(offset, offset + size), { canOwn: true });
    offset += size;
  }
}
