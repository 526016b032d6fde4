// Graphs as people have them: doubts and their buttons, encodings, workbooks, and tables of vertices.

import assert from "node:assert/strict";
import { test } from "node:test";
import { strToU8, zipSync } from "fflate";
import { field, shows, values } from "./gestures.js";
import { file, native, visit } from "./harness.js";

/** The least that a reader of .xlsx files takes. */
function workbook(csv) {
  const cell = (text) => `<c t="inlineStr"><is><t>${text}</t></is></c>`;
  const rows = csv.split("\n").map((row) => `<row>${row.split(",").map(cell).join("")}</row>`);
  const relations = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const relation = (type, target) =>
    `<Relationships><Relationship Id="r1" Type="${relations}/${type}" Target="${target}"/></Relationships>`;
  const sheets = `<sheets><sheet name="Edges" sheetId="1" r:id="r1"/></sheets>`;
  return zipSync({
    "_rels/.rels": strToU8(relation("officeDocument", "xl/workbook.xml")),
    "xl/workbook.xml": strToU8(`<workbook xmlns:r="${relations}">${sheets}</workbook>`),
    "xl/_rels/workbook.xml.rels": strToU8(relation("worksheet", "worksheets/sheet1.xml")),
    "xl/worksheets/sheet1.xml": strToU8(`<worksheet><sheetData>${rows.join("")}</sheetData></worksheet>`),
  });
}

test("a button settles a doubt, and the choice outlasts a reload", async () => {
  const user = await visit("?program=wcc");
  const ratings = file("ratings.csv", "userId,itemId\n1,1\n1,2\n2,2\n3,3\n");
  await user.openGraph(ratings);
  await user.press("Keep the two sides apart");
  await shows(user, "6 vertices");
  await user.page.waitForURL(/kept=|#/);
  await user.page.reload();
  await shows(user, "6 vertices");
  assert.deepEqual(await values(user), native("run", "wcc", ratings, "--bipartite").values);
});

test("the message about UTF-8 offers the encodings", async () => {
  const user = await visit("?program=wcc");
  await field(user, "Open graph").setInputFiles(file("old.csv", Buffer.from("from,to\nZürich,Genève\n", "latin1")));
  await user.alerts("not UTF-8");
  await field(user, "Encoding").selectOption({ label: "Western (windows-1252)" });
  await shows(user, "old.csv");
  assert.deepEqual(Object.keys(await values(user)), ["Genève", "Zürich"]);
});

test("a table of vertices comes with its edges, and its columns are inspected and drawn", async () => {
  const user = await visit("?program=wcc");
  const edges = file("knows.csv", "Source,Target,since\na,b,school\nb,c,work\n");
  const people = file("people.csv", "Id,Label,team\na,Ann,red\nb,Bob,blue\nc,Cy,red\nd,Di,blue\n");
  await field(user, "Open graph").setInputFiles([people, edges]);
  await shows(user, "4 vertices");
  await user.find("Ann");
  await user.sees("since: school");
  await field(user, "Field").selectOption({ label: "data: team" });
  await user.tab("Table");
  await user.sees("blue");
  assert.match(await user.save("this graph", "GraphML"), /attr.name="team"/);
});

test("Spark's parts are one graph", async () => {
  const user = await visit("?program=wcc");
  const parts = [file("part-00001.csv", "2,3\n"), file("_SUCCESS", ""), file("part-00000.csv", "1,2\n")];
  await field(user, "Open graph").setInputFiles(parts);
  await shows(user, "3 vertices");
});

test("the reader of workbooks is fetched when one is opened, and a damaged one is refused", async () => {
  const user = await visit("?program=wcc");
  await field(user, "Open graph").setInputFiles(file("broken.xlsx", "PK\x03\x04 and no more"));
  await user.alerts("a workbook that is damaged");
  await field(user, "Open graph").setInputFiles(file("roads.xlsx", workbook("from,to\nBern,Basel\nBasel,Chur")));
  await shows(user, "3 vertices");
});

test("the result names groups, and a click lights one", async () => {
  const user = await visit("?program=wcc&graph=kite");
  await user.press("Run to end");
  const result = user.page.getByRole("region", { name: "Result" });
  await result.getByText("2 groups").waitFor();
  await result.getByRole("button", { name: "2 vertices" }).click();
  await user.sees("2 vertices have the result");
});

test("the page names the line that needs the general interpreter", async () => {
  const user = await visit("?program=wcc&graph=kite");
  await user.write("def compute(vertex, messages):\n    vertex.vote_to_halt()\n    print(vertex.id)\n");
  await user.sees(/line 3.*general interpreter|general interpreter.*line 3/i);
});
