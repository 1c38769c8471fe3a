type Unit = 's' | 'ms' | 'MiB' | 'requests' | 'reads/s';

/** Of the ratio where a row has two figures, else of its one figure. */
export type Target = { atMost: number } | { atLeast: number };

export interface Row {
  work: string;
  unit: Unit;
  ours: number;
  /** What it is measured beside. */
  beside?: [what: string, figure: number];
  /** The ratio is how many times faster ours is, and not ours over theirs. */
  speedUp?: boolean;
  target?: Target;
}

export type Suite = () => AsyncGenerator<Row>;

const round = (value: number): string =>
  value >= 100 ? value.toFixed(0) : String(Number(value.toPrecision(3)));

export const HEADING = '| Work | hostward | Beside | Ratio | Target |\n| --- | --- | --- | --- | --- |';

export function formatRow({ work, unit, ours, beside, speedUp, target }: Row): string {
  const ratio = beside && (speedUp ? beside[1] / ours : ours / beside[1]);
  const judged = ratio ?? ours;
  const [wanted, met] = !target
    ? ['', true]
    : 'atMost' in target
      ? [`at most ${target.atMost}`, judged <= target.atMost]
      : [`at least ${target.atLeast}`, judged >= target.atLeast];
  const cells = [
    work,
    `${round(ours)} ${unit}`,
    beside ? `${beside[0]}: ${round(beside[1])} ${unit}` : '',
    ratio === undefined ? '' : `${round(ratio)}x${speedUp ? ' as fast' : ''}`,
    met ? wanted : `${wanted}: **missed**`,
  ];
  return `| ${cells.join(' | ')} |`;
}

/** A large input beside a small one. */
export function growth(work: string, unit: Unit, [large, small]: [number, number]): Row {
  return {
    work: `${work}, 10,000 VMs`,
    unit,
    ours: large,
    beside: ['1,000 VMs', small],
    target: { atMost: 12 },
  };
}
