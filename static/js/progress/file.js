// Export and import the progress file, for a submission or a transfer to another browser.

import { getPageConfig, translate } from "../page.js";
import { isFileOfBook } from "./identity.js";
import { isReadableVersion, parseRecord, VERSION } from "./records.js";
import { getRecord, getStorage, setRecord } from "./store.js";

const FORMAT = "eigenbook-progress";
const MAX_FILE_MEGABYTES = 20;

/** A file was rejected. `reason` is a key of `progress.refused`; the message is translated. */
export class ProgressFileError extends Error {
  constructor(reason) {
    super(translate(`progress.refused.${reason}`, { megabytes: MAX_FILE_MEGABYTES }));
  }
}

export function createProgressFile() {
  const { book, has_explicit_id, build_id, language } = getPageConfig();
  const name = getRecord("student", "name") ?? "";
  const records = getStorage()
    .listRecords()
    .filter(({ kind }) => kind !== "student");
  const exported = new Date().toISOString();
  const data = {
    format: FORMAT,
    version: VERSION,
    book,
    has_explicit_id,
    edition: build_id,
    language,
    name,
    learner: getRecord("student", "learner"),
    exported,
    records,
  };
  const stem = `${book} progress ${name}`.match(/[\p{L}\p{M}\p{N}]+/gu).join("-");
  return new File([JSON.stringify(data, null, 1)], `${stem}.json`, { type: "application/json" });
}

/** Validate all of `file`, then merge it. Returns the number of records that changed. */
export async function importProgressFile(file) {
  const { name, records } = await parseProgressFile(file);
  if (name && !getRecord("student", "name")) setRecord("student", "name", name);
  return getStorage().importRecords(records);
}

async function parseProgressFile(file) {
  if (file.size > MAX_FILE_MEGABYTES * 1e6) throw new ProgressFileError("too_large");
  let data;
  try {
    data = JSON.parse(await file.text());
  } catch {
    throw new ProgressFileError("damaged");
  }
  if (data?.format !== FORMAT) throw new ProgressFileError("damaged");
  if (data.version > VERSION) throw new ProgressFileError("newer");
  const isValid =
    isReadableVersion(data.version) && typeof data.name === "string" && Array.isArray(data.records);
  const records = isValid && data.records.map(parseRecord);
  if (!isValid || records.includes(undefined)) throw new ProgressFileError("damaged");
  const parsed = { ...data, records };
  if (!isFileOfBook(parsed, getPageConfig())) throw new ProgressFileError("other_book");
  return parsed;
}
