/** English needs only the singulars of the phrases that have a count. */
const catalogues = import.meta.glob<Record<string, string>>("./*.json", {
  eager: true,
  import: "default",
});

export default Object.fromEntries(Object.values(catalogues).flatMap(Object.entries));
