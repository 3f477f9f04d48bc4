// feelin as the second opinion on FEEL. Each line in is `{expression, variables}`, and each line out its value.
import { readFileSync } from 'node:fs';
import { evaluate } from 'feelin';

for (const line of readFileSync(0, 'utf8').split('\n').filter(Boolean)) {
  const { expression, variables } = JSON.parse(line);
  try {
    console.log(JSON.stringify({ value: evaluate(expression, variables).value }));
  } catch (error) {
    console.log(JSON.stringify({ throws: error.message }));
  }
}
