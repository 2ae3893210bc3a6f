/**
 * Phrases are written in English where they are used. The Chinese catalogue's keys are their type,
 * so a phrase with no translation doesn't compile.
 */
import i18next from "i18next";

import singulars from "./en";
import type chinese from "./zh-CN";

export type Phrase = keyof typeof chinese;
export const LANGUAGES = { en: "English", "zh-CN": "简体中文" } as const;
export type Language = keyof typeof LANGUAGES;

const STORED = "stepwell.language";

export function t(phrase: Phrase, values?: Record<string, string | number>): string {
  return i18next.t(phrase, values ?? {}) ?? phrase;
}

export function language(): Language {
  const wanted = localStorage.getItem(STORED) ?? navigator.language;
  return wanted.startsWith("zh") ? "zh-CN" : "en";
}

export function switchLanguage(to: Language) {
  localStorage.setItem(STORED, to);
  location.reload();
}

export async function loadLanguage() {
  const lng = language();
  const translation = lng === "en" ? singulars : (await import("./zh-CN")).default;
  document.documentElement.lang = lng;
  await i18next.init({
    lng,
    resources: { [lng]: { translation } },
    keySeparator: false,
    nsSeparator: false,
    interpolation: { escapeValue: false }, // React escapes.
  });
}
