import { describeWith } from '../support/engines';
import { PluginStack } from '../support/pulumi-plugin';
import { describeLifecycle } from './lifecycle/suite';

describeWith(['pulumi'], "Pulumi's plugin", () => {
  describeLifecycle({
    spell: (attribute) => attribute,
    canImport: true,
    open: (simulator) => new PluginStack(simulator).init(),
  });
});
