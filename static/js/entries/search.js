// Loaded on the first search, together with the language's search entries.

import { createSearch } from "../search/index.js";

self.eigenbookCreateSearch = createSearch;
