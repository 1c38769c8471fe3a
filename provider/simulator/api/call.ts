/** One HTTP exchange as plain data, which needs neither a socket nor the cost of `Request` and `Response`. */

export interface Call {
  method: string;
  /** A path with its query, or a whole URL. */
  url: string;
  /** Under lower-case names. */
  headers?: Record<string, string | string[] | undefined>;
  body?: string;
}

export interface Reply {
  status: number;
  body: string;
  /** Without them, the body is JSON. */
  headers?: Record<string, string>;
}

export const JSON_HEADERS = { 'content-type': 'application/json; charset=utf-8' };
