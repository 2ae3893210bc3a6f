import { skipToken, useMutation, useQuery } from "@tanstack/react-query";

import { queryClient } from "@/api/cache";

import { appended } from "../output/printed";
import { interruptCommand, runCommand, type Ending, type Output, type RunEvent } from "../sandbox";

export interface Run {
  command: string;
  /** Known once it has started. */
  id?: string;
  outputs: Output[];
  ending?: Ending;
  failure?: string;
}

const MOST_RUNS = 50;
const NO_RUNS: Run[] = [];

/** The commands typed in this tab. The cache holds them, so they outlive the panel. */
export function useCommands(conversationId: string) {
  const queryKey = ["commands", conversationId];
  const runs = useQuery<Run[]>({ queryKey, queryFn: skipToken, gcTime: Infinity }).data ?? NO_RUNS;
  const change = (next: (runs: Run[]) => Run[]) =>
    queryClient.setQueryData<Run[]>(queryKey, (earlier = []) => next(earlier));
  const amend = (next: (run: Run) => Run) => change((all) => all.with(-1, next(all.at(-1)!)));
  const last = runs.at(-1);
  const running = last && !last.ending && !last.failure ? last : undefined;
  const interrupting = useMutation({
    mutationFn: (id: string) => interruptCommand(conversationId, id),
  });

  return {
    runs,
    running,
    run(command: string) {
      change((all) => [...all.slice(1 - MOST_RUNS), { command, outputs: [] }]);
      runCommand(conversationId, command, (events) =>
        amend((run) => events.reduce(advanced, run)),
      ).catch(({ message }: Error) => amend((run) => ({ ...run, failure: message })));
    },
    interrupt: () => running?.id && interrupting.mutate(running.id),
    clear: () => change(() => []),
  };
}

function advanced(run: Run, event: RunEvent): Run {
  switch (event.type) {
    case "started":
      return { ...run, id: event.id };
    case "output":
      return { ...run, outputs: appended(run.outputs, event.output) };
    case "ended":
      return { ...run, ending: event };
    default:
      return run;
  }
}
