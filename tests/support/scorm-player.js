// The player of the test LMS. scorm-again validates each call, and this script adds the way in
// which Moodle 5.0 commits.

/** Launch the package at `path` with `values`, the LMS's data by element. */
globalThis.launchPackage = (values, path) => {
  const api = new Scorm12API({ logLevel: 5 });
  api.loadFromFlattenedJSON(values);
  globalThis.API = api;

  const currentValues = { ...values };
  // Stored interactions do not count as sent, so the first commit repeats them.
  const sentValues = Object.fromEntries(
    Object.entries(values).filter(([element]) => !element.startsWith("cmi.interactions.")),
  );

  const setValue = api.LMSSetValue.bind(api);
  api.LMSSetValue = (element, value) => {
    const result = setValue(element, value);
    if (result !== "true") console.error(`LMSSetValue rejected ${element} = ${value}`);
    // A score becomes a number, so setting it counts as a change of the stored text.
    else currentValues[element] = element.includes(".score.") ? Number(value) : value;
    return result;
  };

  const beacons = [];
  function sendChanges(shouldUseBeacon) {
    const changes = Object.fromEntries(
      Object.entries(currentValues).filter(([element, value]) => sentValues[element] !== value),
    );
    Object.assign(sentValues, changes); // before the request, and whatever its result
    const [url, body] = [`datamodel.php${location.search}`, JSON.stringify(changes)];
    if (!shouldUseBeacon) {
      try {
        const request = new XMLHttpRequest();
        request.open("POST", url, false);
        request.send(body);
        return String(request.status === 200);
      } catch {
        // A network error falls back to the beacon.
      }
    }
    // Like sendBeacon, this reports success without waiting for the response.
    beacons.push(fetch(url, { method: "POST", body }).catch(() => {}));
    return "true";
  }

  let isUnloading = false;
  api.LMSCommit = () => sendChanges(isUnloading);
  api.LMSFinish = () => {
    const status = "cmi.core.lesson_status";
    const score = currentValues["cmi.core.score.raw"];
    const masteryScore = values["cmi.student_data.mastery_score"];
    if (currentValues[status] === "not attempted") currentValues[status] = "completed";
    if (values["cmi.core.lesson_mode"] === "normal" && masteryScore && score !== undefined) {
      currentValues[status] = Number(score) >= Number(masteryScore) ? "passed" : "failed";
    }
    globalThis.isFinished = true;
    return sendChanges(isUnloading);
  };

  const frame = document.getElementById("sco");
  frame.src = path;
  /** Unload the package, and resolve once every beacon has been answered. */
  globalThis.closePackage = async () => {
    isUnloading = true;
    await new Promise((resolve) => Object.assign(frame, { onload: resolve, src: "about:blank" }));
    await Promise.all(beacons);
  };
};
