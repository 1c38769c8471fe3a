import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import tseslint from 'typescript-eslint';

/** A module may import from its own layer and from those below it. */
const LAYERS = [
  ['cli', 'sdk', 'pulumi', 'terraform'],
  ['resources', 'check', 'operate', 'guest'],
  ['backend'],
  ['cloud', 'simulator'],
  ['policy'],
];

const layerRules = LAYERS.flatMap((layer, depth) =>
  layer.slice(depth === 0 ? layer.length : 0).map((name) => ({
    files: [`provider/${name}/**/*.ts`, `provider/${name}.ts`],
    rules: {
      'no-restricted-imports': [
        'error',
        {
          patterns: [
            {
              regex: `^\\.\\.?/(\\.\\./)*(${LAYERS.slice(0, depth).flat().join('|')})(/|$)`,
              message: `provider/${name} may not import from a layer above it.`,
            },
            ...(name === 'policy' ? [{ regex: '^node:', message: 'provider/policy does no I/O.' }] : []),
          ],
        },
      ],
    },
  })),
);

export default defineConfig(
  globalIgnores(['dist', '.engines', '.cache', 'coverage', '**/cdktf.out']),
  js.configs.recommended,
  { extends: [tseslint.configs.strict], rules: { 'no-undef': 'off', eqeqeq: 'error' } },
  {
    files: ['{provider,sdk,scripts,bench}/**/*.ts'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/restrict-template-expressions': [
        'error',
        { allowNumber: true, allowBoolean: true },
      ],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
    },
  },
  { files: ['**/*.cjs', '**/*.js'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  layerRules,
);
