import { describeLifecycle } from '../e2e/lifecycle/suite';
import { DirectStack } from '../support/direct-stack';

describe.each([true, false])('the resources, driven like Terraform: %s', (likeTerraform) => {
  describeLifecycle({
    spell: (attribute) => attribute,
    canImport: true,
    open: (simulator) => new DirectStack(simulator, { likeTerraform }),
  });
});
