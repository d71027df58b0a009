import type { NextConfig } from "next";

const nextConfig: NextConfig = {
  cacheComponents: true,
  partialPrefetching: true,
  // Otherwise Next takes a folder further up that has a lock file.
  turbopack: { root: __dirname },
};

export default nextConfig;
