### A language model wrote this translation. No native speaker has checked it.

## Menus

title = タイトル
paused = ポーズ
scenes = シーン
settings = 設定
comfort = 快適さ
controls = 操作
buttons = ボタン割り当て
sound = サウンド
headset = ヘッドセット
language = 言語 / Language
automatic = 自動
take-over = ここから操作する
catch-up = 入力を再生する
resume = 再開
recentre = 位置をリセット
start-again = 最初から
quit = 終了
back = 戻る
easy = やさしい
normal = ふつう
hard = むずかしい
off = オフ
on = オン
turning = 旋回
snap = スナップ
smooth = スムーズ
moving = 移動
walk = 歩く
teleport = テレポート
walking-speed = 歩く速さ
vignette = 視野を狭める
seated-height = 座位の高さ補正
main-hand = 利き手
right = 右
left = 左
one-handed = 片手プレイ
aim-help = 照準アシスト
dead-zone = デッドゾーン
sticks = スティック
analogue = アナログ
digital = デジタル
mouse-sensitivity = マウス感度
volume = 音量
effects = 効果音
music = 音楽
output = 出力先
system-default = システム標準
render-scale = 描画解像度
least-scale = 最低解像度
refresh-rate = リフレッシュレート
as-set = 設定どおり
fastest = 最高
mirror-window = ミラー表示
depth-layer = 深度レイヤー
visibility-mask = 可視マスク
swapchains = スワップチェーン
per-eye = 片目ずつ
presence-sensor = 装着センサー
snap-angle = 旋回の角度
vignette-strength = 狭める強さ
hurt-tint = 被弾時の赤み
invert-look = 視点の上下反転
hold = 押している間
toggle = 切り替え
accessibility = アクセシビリティ
text-size = 文字の大きさ
sound-captions = 音の字幕
vibration = 振動
lessons = 手ほどき
welcome = 動き方を選んでください
continue = 次へ
best = 最高 { $points }
best-endless = エンドレス { $points }
best-earlier = 旧採点 { $points }

## Bindings

controllers = コントローラー
gamepad = ゲームパッド
keyboard = キーボードとマウス
restore = 初期設定に戻す
listening = 押してください
listening-help = メニューボタンで取り消し
select = 決定
off-hand-select = 逆手の決定
jump = ジャンプ
grab = つかむ
walk-left = 左へ歩く
walk-right = 右へ歩く
walk-back = 後ろへ歩く
walk-forward = 前へ歩く
main-trigger = 利き手トリガー
main-grip = 利き手グリップ
main-a = 利き手A
main-b = 利き手B
other-trigger = 逆手トリガー
other-grip = 逆手グリップ
other-a = 逆手A
other-b = 逆手B
left-click = 左クリック
right-click = 右クリック
middle-click = 中クリック
space = スペース
tab = Tabキー
shift = Shiftキー
ctrl = Ctrlキー
alt = Altキー
up = 上
down = 下

## Notices

loading = 読み込み中
loading-models = 1/2：モデルと当たり判定
loading-routes = 2/2：経路と光
broken-scene = 保存したシーンを読み込めません
no-second-window = 2つ目のウィンドウを開けません
broken-file = 保存ファイルを読み込めません
catch-up-by-key = F5 でここまでの { $count } 秒を再生
catch-up-by-menu = メニューの「入力を再生する」で { $count } 秒を再生
desk-hands = 1 か 2 を押しながら: マウスで動かす、Shift で回す、クリックで握る。0 でしまう
get-ready = 用意
safety-title = 遊ぶ前に
safety =
    両腕を振れる広さを確保してください。
    ストラップを手首に着けてください。
sound-hurt = 攻撃を受けた

## The result of a scene's rules

you-won = クリア
you-lost = 失敗
time = タイム
score = 得点
hold-to-retry = { $control }長押しでもう一度

## Keys of panels

turn-left =
    左を
    向く
turn-right =
    右を
    向く
menu = メニュー
switch = スイッチ

## Controls, by name

side-left = 左
side-right = 右
trigger = トリガー
grip = グリップ
pinch = ピンチ
main-button = メインボタン
second-button = サブボタン
stick-click = スティック押し込み
d-pad-down = 十字キーの下
d-pad-left = 十字キーの左
of-a-hand = { $side }{ $control }
stick = { $side }スティック
arrow-keys = 矢印キー
the-menu = メニューから

## How to do things. Each completes a line such as "Jump: …"

how-press = { $control }を押す
how-teleport = { $control }を前に倒して離す
how-grab-hands = 手を伸ばすか狙って、グリップを握る
how-choose-hands = 指して{ $side }トリガーを引く
how-jump-pointer = パネルの「ジャンプ」か、テレポートで越える
how-step-pointer = 地面を指して{ $control }を押し、離す
how-grab-pointer = 手を伸ばすか狙って、手を握る
how-choose-pointer = 指して{ $control }
how-grab-looking = 見ながら{ $control }を押し続ける
how-choose-gamepad = Aで決定、Bで戻る
how-choose-keyboard = クリック、または矢印キーとEnter

two-players = ふたりで遊ぶ
second-player = ふたり目
guest = ゲスト
spectators-see = 観戦の視点
first-person = 一人称
third-person = 三人称
waiting-for-headset = ヘッドセットの人を待っています
