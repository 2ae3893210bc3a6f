import { Button } from "@mantine/core";
import { CircleAlert } from "lucide-react";
import { Component, type ReactNode } from "react";

import { t } from "@/i18n";

import { Empty } from "./Empty";

/** Keeps a screen that can't be drawn, or whose script an upgrade replaced, from blanking the app. */
export class CrashGuard extends Component<{ children: ReactNode; quiet?: boolean }> {
  state = { crashed: false };

  static getDerivedStateFromError() {
    return { crashed: true };
  }

  render() {
    if (!this.state.crashed) return this.props.children;
    if (this.props.quiet) return null;
    return (
      <Empty
        icon={CircleAlert}
        title={t("This can't be shown")}
        hint={t("Reload the page. Your work is kept on the server.")}
      >
        <Button onClick={() => location.reload()}>{t("Reload")}</Button>
      </Empty>
    );
  }
}
