// A Pulumi program that declares whatever program.json lists. `declare` makes one resource.
module.exports = (declare) => {
  const resources = {};
  const resolve = (value) => {
    if (Array.isArray(value)) return value.map(resolve);
    if (value?.$ref) return resources[value.$ref][value.output];
    if (value?.$after) return resources[value.$after].id.apply(() => value.value);
    return value;
  };
  for (const [name, { type, args, dependsOn = [], options }] of Object.entries(
    require(`${process.cwd()}/program.json`),
  )) {
    const resolved = Object.fromEntries(Object.entries(args).map(([key, value]) => [key, resolve(value)]));
    resources[name] = declare(type, name, resolved, {
      ...options,
      dependsOn: dependsOn.map((other) => resources[other]),
    });
  }
};
