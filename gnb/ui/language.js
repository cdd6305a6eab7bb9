/**
 * Declares the page's language, by which the browser chooses fonts and screen readers a voice.
 * @param {{data: string}} component `data` is a BCP 47 tag.
 */
export default function setDocumentLanguage({ data }) {
  document.documentElement.lang = data;
}
