import { ThemeIcon } from "@mantine/core";
import { FileCode, FileSpreadsheet, FileText, Presentation } from "lucide-react";

const LOOKS = {
  docx: [FileText, "blue"],
  pptx: [Presentation, "orange"],
  xlsx: [FileSpreadsheet, "green"],
  html: [FileCode, "gray"],
} as const;

export function FormatIcon({ path }: { path: string }) {
  const suffix = path.slice(-4).toLowerCase();
  const [Icon, color] = suffix in LOOKS ? LOOKS[suffix as keyof typeof LOOKS] : LOOKS.html;
  return (
    <ThemeIcon variant="light" color={color} size={36} flex="none">
      <Icon />
    </ThemeIcon>
  );
}
