export interface Claimant {
  owner: string;
  /** What it is, to follow "claimed by". */
  description: string;
}

/** Which resource of this run owns which VM's policy. A resource that is being removed is not planned, so claims nothing. */
export class Claims {
  private readonly claimants = new Map<string, Claimant>();

  /** Gives the rival, if another resource was first. */
  claim(vm: string, claimant: Claimant): Claimant | undefined {
    const first = this.claimants.get(vm);
    if (first && first.owner !== claimant.owner) return first;
    this.claimants.set(vm, claimant);
    return undefined;
  }
}
