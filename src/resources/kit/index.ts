export * from './context.ts';
export * from './lifecycle.ts';
export * from './nesting.ts';
export * from './normalise.ts';
export * from './property.ts';
export * from './props.ts';
export * from './type.ts';
