import { useMutation } from "@tanstack/react-query";

import { CATALOGS, correctColumn, type Catalog, type Column, type Correction } from "./api";

export function useCorrection(catalog: Catalog, column: Column) {
  return useMutation({
    mutationFn: (correction: Correction) => correctColumn(catalog.id, column.name, correction),
    meta: { refreshes: [CATALOGS] },
  });
}
