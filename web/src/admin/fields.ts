/** What a number field holds. It is text while empty or half typed, as in "0.". */
export type Numeric = number | string;

export function numberOrNull(value: Numeric | null | undefined): number | null {
  return value === "" || value == null ? null : Number(value);
}

export const WHOLE = {
  allowDecimal: false,
  allowNegative: false,
  hideControls: true,
  thousandSeparator: " ",
} as const;
export const MONEY = { allowNegative: false, hideControls: true } as const;
