import { Menu, TextInput } from "@mantine/core";
import { Languages } from "lucide-react";
import { useState } from "react";

import { t } from "@/i18n";
import { IconButton } from "@/ui/IconButton";

import { belongsToInputMethod } from "../composer/keys";
import { Pill } from "./Pill";

/** The model is told the name, so any language's will do. */
const COMMON = ["English", "简体中文", "繁體中文", "日本語", "Español", "Français", "Deutsch"];

interface Props {
  value: string | null;
  disabled: boolean;
  onChange: (language: string | null) => void;
}

export function LanguagePicker({ value, disabled, onChange }: Props) {
  const [open, setOpen] = useState(false);
  if (disabled && !value) return null;
  const choose = (language: string) => {
    onChange(language || null);
    setOpen(false);
  };
  return (
    <Menu position="top-start" width={240} opened={open} onChange={setOpen}>
      <Menu.Target>
        {value ? (
          <Pill icon={Languages} on>
            {value}
          </Pill>
        ) : (
          <IconButton icon={Languages} label={t("Answer language")} size={30} />
        )}
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>{t("Answer language")}</Menu.Label>
        <Menu.RadioGroup value={value ?? ""} onChange={choose}>
          {[...new Set(["", ...COMMON, value ?? ""])].map((language) => (
            <Menu.RadioItem key={language} value={language} disabled={disabled}>
              {language || t("Same as the question")}
            </Menu.RadioItem>
          ))}
        </Menu.RadioGroup>
        {!disabled && (
          <TextInput
            aria-label={t("Another language")}
            placeholder={t("Another language")}
            size="xs"
            m={4}
            maxLength={60}
            onKeyDown={({ key, nativeEvent, currentTarget }) => {
              if (key === "Enter" && !belongsToInputMethod(nativeEvent))
                choose(currentTarget.value.trim());
            }}
          />
        )}
      </Menu.Dropdown>
    </Menu>
  );
}
