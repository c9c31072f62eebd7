import { defineConfig } from "greenroom/app";
import { reminders } from "./features/reminders.ts";

export default defineConfig({ features: [reminders] });
