// The configuration that the build embeds in a page: the site's root, its assets and its labels.

let configElement;
let config;
let rootUrl;

/** Return the current page's configuration, which site/renderer.py writes. */
export function getPageConfig() {
  const element = document.getElementById("page-data");
  if (element !== configElement) {
    configElement = element;
    config = JSON.parse(element.textContent);
    rootUrl ??= new URL(config.root, location.href);
  }
  return config;
}

/** Return the absolute URL of `path` under the site's root. */
export function resolveUrl(path = "") {
  getPageConfig();
  return new URL(path, rootUrl).href;
}

/** Return the absolute URL of the bundle built from `static/js/entries/NAME.js`. */
export function getAssetUrl(name) {
  const path = getPageConfig().assets[name];
  if (!path) throw new Error(`Unknown asset "${name}"`);
  return resolveUrl(path);
}

const scriptPromises = new Map();

/** Run the entry `name` once, as a classic script. After a failure, the next call tries again. */
export function loadScript(name) {
  if (!scriptPromises.has(name)) {
    const promise = new Promise((resolve, reject) => {
      const script = Object.assign(document.createElement("script"), { src: getAssetUrl(name) });
      script.onload = () => resolve();
      script.onerror = () => {
        scriptPromises.delete(name);
        script.remove();
        reject(new Error(translate("page.load_failed")));
      };
      document.head.append(script);
    });
    scriptPromises.set(name, promise);
  }
  return scriptPromises.get(name);
}

/** Replace each `{name}` in `template` with `values[name]`. Other placeholders are unchanged. */
export function interpolate(template, values) {
  return template.replace(/\{(\w+)\}/g, (placeholder, name) =>
    Object.hasOwn(values, name) ? (values[name] ?? placeholder) : placeholder,
  );
}

/** Return the label for a dotted `key` such as "quiz.correct", interpolated with `values`. */
export function translate(key, values = {}) {
  const label = key.split(".").reduce((table, part) => table?.[part], getPageConfig().labels);
  if (typeof label !== "string") throw new Error(`Unknown label key "${key}"`);
  return interpolate(label, values);
}
