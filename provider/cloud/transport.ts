export interface HttpRequest {
  method: 'GET' | 'POST' | 'PATCH' | 'DELETE';
  url: string;
  headers: Record<string, string>;
  body?: string;
  timeoutMs: number;
  signal?: AbortSignal;
  /** Never goes through a proxy. */
  direct?: boolean;
}

export interface HttpReply {
  status: number;
  body: string;
}

/** Sends one request. Rejects only if no whole reply came, with Node's error code where there is one. */
export type Transport = (request: HttpRequest) => Promise<HttpReply>;

export const isLoopback = (url: URL): boolean => /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname);
