/** @param {{data: string[]}} component */
export default function preloadModules({ data }) {
  for (const path of data) import(new URL(path, location.href).href);
}
