import { useEffect, useEffectEvent, useState } from "react";

import { openEvents } from "@/api/tasks";
import type { TaskStatus } from "@/api/types";

import { follow } from "./follow";
import { UNSTARTED } from "./progress";

interface Watch {
  taskId: string;
  /** As last read from the server. When it changes, there are events to catch up on. */
  status: TaskStatus;
  wanted: boolean;
  /** Called when a run has ended in view. */
  onRest: (status: TaskStatus) => void;
}

/** Replays a task's events, then follows them live. */
export function useProgress({ taskId, status, wanted, onRest }: Watch) {
  const [progress, setProgress] = useState(UNSTARTED);
  const [connected, setConnected] = useState(true);
  const [error, setError] = useState<Error>();
  const [looks, setLooks] = useState(0);

  const watch = useEffectEvent((signal: AbortSignal) => {
    const connect = (after: number) => openEvents(taskId, after, signal);
    return follow(progress, {
      connect,
      onProgress: setProgress,
      onConnection: setConnected,
      signal,
    });
  });
  const rest = useEffectEvent(onRest);
  useEffect(() => {
    if (!wanted) return;
    const viewing = new AbortController();
    watch(viewing.signal).then((rested) => rested && rest(rested.status), setError);
    return () => viewing.abort();
  }, [wanted, status, looks]);

  /** Call after starting the task again. */
  const lookAgain = () => {
    setError(undefined);
    setLooks((count) => count + 1);
  };
  return { progress, connected, error, lookAgain };
}
