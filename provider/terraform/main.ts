import { DATA_SOURCES } from '../resources/data-sources';
import { RESOURCES } from '../resources/resources';
import { providerService } from './provider';
import { servePlugin } from './wire/plugin';

servePlugin(providerService(RESOURCES, DATA_SOURCES));
