// The user's choices. Python holds the defaults, so only what the user has changed is recorded.

// These are preferences of the user rather than choices about one table.
export const PERSISTENT_CONTROLS = ["standardize", "names", "ellipses", "scaling"];
// These refer to the rows of whichever file the T² and Q section shows.
const OUTLIER_CONTROLS = ["selected-row", "outliers-page", "outliers-sort"];

const filterValues = (values, isRetained) =>
  Object.fromEntries(Object.entries(values).filter(([name]) => isRetained(name)));

/** `initialValues` holds the values of the analysis and view controls, by control name. */
export function createControls(initialValues) {
  let values = initialValues;
  // Each file's import choices are a log that Python replays, since one can invalidate another.
  const importChanges = { main: [], monitored: [] };
  return {
    setValues(changes) {
      values = { ...values, ...changes };
    },
    /** Record `changes` to the import choices of `file`, which is "main" or "monitored". */
    addImportChanges(file, changes) {
      importChanges[file].push(changes);
    },
    /** Discard the choices that no longer apply when `file` is replaced. */
    resetFile(file) {
      importChanges.monitored = [];
      if (file === "main") importChanges.main = [];
      values = filterValues(values, (name) =>
        file === "main" ? PERSISTENT_CONTROLS.includes(name) : !OUTLIER_CONTROLS.includes(name),
      );
    },
    toJSON: () => ({
      ...values,
      changes: importChanges.main,
      "new-changes": importChanges.monitored,
    }),
  };
}

export function getControlValue(control) {
  return control.type === "checkbox" ? control.checked : control.value;
}
