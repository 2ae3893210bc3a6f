import {
  File,
  FileChartColumn,
  FileImage,
  FileSpreadsheet,
  FileText,
  NotebookText,
} from "lucide-react";

import { extensionOf } from "../files/paths";

const KINDS = [
  { name: "markdown", icon: FileText, extensions: ["md", "markdown"] },
  { name: "table", icon: FileSpreadsheet, extensions: ["csv", "tsv"] },
  {
    name: "image",
    icon: FileImage,
    extensions: ["png", "jpg", "jpeg", "gif", "webp", "avif", "bmp", "svg"],
  },
  { name: "notebook", icon: NotebookText, extensions: ["ipynb"] },
  { name: "page", icon: FileChartColumn, extensions: ["html"] },
  { name: "office", icon: FileChartColumn, extensions: ["docx", "pptx", "xlsx"] },
] as const;

const OTHER = { name: "other", icon: File } as const;

/** How a file is shown, by its name. */
export function kindOf(path: string) {
  const extension = extensionOf(path);
  return KINDS.find(({ extensions }) => extensions.some((each) => each === extension)) ?? OTHER;
}
