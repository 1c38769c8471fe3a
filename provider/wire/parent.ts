const POLL_MS = 200;

/** An engine that is killed says nothing: its plugin only finds itself with another parent. */
export function endWithParent(): void {
  const engine = process.ppid;
  setInterval(() => {
    if (process.ppid !== engine) process.exit(1);
  }, POLL_MS);
}
