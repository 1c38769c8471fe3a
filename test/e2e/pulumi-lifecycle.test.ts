import { describeWith } from '../support/engines';
import { PulumiStack } from '../support/pulumi';
import { describeLifecycle } from './lifecycle/suite';

describeWith(['pulumi'], "Pulumi's dynamic provider", () => {
  describeLifecycle({
    spell: (attribute) => attribute,
    canImport: false,
    open: (simulator) => new PulumiStack(simulator).init(),
  });
});
