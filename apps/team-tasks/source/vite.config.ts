import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  server: {
    proxy: {
      // The API builds absolute links from the Host header.
      "/api": { target: process.env.API_URL ?? "http://127.0.0.1:8000", changeOrigin: false },
    },
  },
});
