const metadata = require('gcp-metadata');

async function main() {
  return {
    available: await metadata.isAvailable(),
    project: await metadata.project('project-id'),
    event: await metadata.instance({
      property: 'maintenance-event',
      params: { wait_for_change: true, last_etag: 0 },
    }),
    upcoming: await metadata.instance({ property: 'upcoming-maintenance', params: { alt: 'json' } }),
    scheduling: await metadata.instance({ property: 'scheduling/', params: { recursive: true } }),
  };
}

main().then((seen) => console.log(JSON.stringify(seen)));
