import i18next from "i18next";

function numeral(value: number, options?: Intl.NumberFormatOptions): string {
  return new Intl.NumberFormat(i18next.language, options).format(value);
}

export function formatNumber(value: number): string {
  return numeral(value);
}

export function formatMoney(amount: number, currency: string): string {
  // One model call often costs less than a cent.
  const digits = amount > 0 && amount < 0.1 ? { maximumSignificantDigits: 2 } : {};
  return numeral(amount, { style: "currency", currency, ...digits });
}

export function formatDuration(ms: number): string {
  const [value, unit] =
    ms < 1000
      ? [ms, "millisecond"]
      : ms < 120_000
        ? [ms / 1000, "second"]
        : [ms / 60_000, "minute"];
  return numeral(value, { style: "unit", unit, maximumFractionDigits: 1 });
}

export function formatBytes(bytes: number): string {
  const units = ["B", "KB", "MB", "GB"];
  const power = Math.min(3, Math.floor(Math.log10(Math.max(bytes, 1)) / 3));
  return `${numeral(bytes / 1000 ** power, { maximumFractionDigits: 1 })} ${units[power]}`;
}

export function formatTime(time: string): string {
  const style = { dateStyle: "medium", timeStyle: "short" } as const;
  return new Intl.DateTimeFormat(i18next.language, style).format(new Date(time));
}

export function formatMonth(time: Date): string {
  return new Intl.DateTimeFormat(i18next.language, { year: "numeric", month: "long" }).format(time);
}
