export {
  ADDRESSED_REASONS,
  type Disposition,
  GATE_REASONS,
  type GateReason,
  type GateVerdict,
  isAddressed,
} from "./verdict.ts";
