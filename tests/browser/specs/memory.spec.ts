import { expect, test } from "../support/fixtures.ts";

function reading(time: string, directMib: number): string {
  return `${time}
Native Memory Tracking:
Total: reserved=3000MB, committed=${600 + directMib}MB
-  Java Heap (reserved=512MB, committed=512MB)
-  Metaspace (reserved=128MB, committed=88MB)
-  Other (reserved=${directMib}MB, committed=${directMib}MB)
${time}
VmRSS: ${(640 + directMib) * 1024} kB
RssAnon: ${(620 + directMib) * 1024} kB
hierarchical_memory_limit ${2 ** 31}
`;
}

const LEAK = reading("2026-03-11T09:00:00Z", 100) + reading("2026-03-11T09:30:00Z", 900);

test("the budget draws each part after the last, and marks the one that grows", async ({ app }) => {
  await app.paste(LEAK);
  await expect(app.verdict).toContainText("direct buffers grew from 100 MiB to 900 MiB");

  const budget = app.region("Memory budget").getByRole("table", { name: /^Parts of/ });
  const direct = budget.getByRole("row", { name: /^direct buffers/ });
  await expect(direct).toContainText("+800 MiB");
  await expect(budget.locator(".flagged")).toHaveText(/^direct buffers/);
  await expect(budget.getByRole("row", { name: /^limit/ })).toContainText("2 GiB");

  await direct.scrollIntoViewIfNeeded();
  const [track, bar] = await Promise.all(
    [".bars", ".slice"].map((part) => direct.locator(part).boundingBox()),
  );
  expect((bar!.x - track!.x) / track!.width).toBeCloseTo(600 / 2048, 1);
  expect(bar!.width / track!.width).toBeCloseTo(900 / 2048, 1);
});

test("without readings the budget says how to take them", async ({ app }) => {
  await app.paste("java.lang.OutOfMemoryError: Java heap space\n");
  await expect(app.region("Memory budget")).toContainText("pausetrail collect PID");
});
