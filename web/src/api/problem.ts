import { t } from "@/i18n";

/** A request that failed. Its message is fit to show. Status 0 means that nothing answered. */
export class Problem extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }

  static unreachable(): Problem {
    return new Problem(
      t("Stepwell can't be reached. Check that it is running, then try again."),
      0,
    );
  }

  static async from(response: Response): Promise<Problem> {
    const { status } = response;
    const body = (await response.json().catch(() => null)) as { detail?: unknown } | null;
    if (typeof body?.detail === "string") return new Problem(body.detail, status);
    return new Problem(
      t("The server answered with error {{status}}. Try again.", { status }),
      status,
    );
  }
}

export function hasStatus(error: unknown, status: number): boolean {
  return error instanceof Problem && error.status === status;
}

/** Whether the same request may work a moment later. */
export function isPassing(error: unknown): boolean {
  if (!(error instanceof Problem)) return true;
  return error.status === 0 || error.status === 429 || error.status >= 500;
}
