// A history, as it stands against the files.
import {
  approvedVersions,
  type Deed,
  folderFor,
  type History,
  type StoredProposal,
  type StoredVersion,
} from "./history.js";
import type { Present } from "./present.js";
import { isPresent, outdatedBy } from "./subjects.js";

export interface Version
  extends Pick<StoredVersion, "origin" | "made" | "revoked" | "digest" | "proposal" | "restores"> {
  number: number;
  /** Whether the runbook and its tests are this version, byte for byte. */
  isPresent: boolean;
}

export interface ProposalSummary
  extends Pick<StoredProposal, "id" | "made" | "source" | "reason" | "evidence" | "base"> {
  file: string;
  status: "open" | "outdated" | "promoted" | "rejected";
  closed?: Deed;
}

export interface Overview {
  file: string;
  /** Absent unless the runbook is valid. */
  digest?: string;
  /** The number of the version by which the runbook, as it is now, is approved on this machine. */
  approvedAs?: number;
  versions: Version[];
  proposals: ProposalSummary[];
}

export function summaryOf(proposal: StoredProposal, present: Present): ProposalSummary {
  const { id, made, source, reason, evidence, base, promoted, rejected } = proposal;
  const ifOpen = outdatedBy(proposal, present).length > 0 ? "outdated" : "open";
  const status = promoted ? "promoted" : rejected ? "rejected" : ifOpen;
  return { id, file: present.file, status, source, reason, evidence, base, made, closed: promoted ?? rejected };
}

export function overviewOf(history: History | undefined, present: Present): Overview {
  const { versions = [], proposals = [] } = history ?? {};
  const digest = present.identity?.digest;
  const [approved] = approvedVersions(history);
  const isApproved = approved && approved.digest === digest && approved.folder === folderFor(present.file);
  return {
    file: present.file,
    digest,
    approvedAs: isApproved ? versions.indexOf(approved) + 1 : undefined,
    versions: versions.map((version, index) => {
      const { origin, made, revoked, digest, proposal, restores } = version;
      return {
        number: index + 1,
        origin,
        made,
        revoked,
        digest,
        proposal,
        restores,
        isPresent: isPresent(version, present),
      };
    }),
    proposals: proposals.map((proposal) => summaryOf(proposal, present)),
  };
}
